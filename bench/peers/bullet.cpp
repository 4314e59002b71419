// Bullet with its default settings and no sleeping, driven as rigidpeers.go describes.
#include <btBulletDynamicsCommon.h>

#include <cmath>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

static btCollisionShape *makeShape(const std::string &kind, const std::vector<btScalar> &n) {
  if (kind == "ball") return new btSphereShape(n.at(0));
  if (kind == "cuboid") return new btBoxShape(btVector3(n.at(0), n.at(1), n.at(2)));
  if (kind == "capsule") return new btCapsuleShape(n.at(1), 2 * n.at(0));
  return new btConvexHullShape(n.data(), n.size() / 3, 3 * sizeof(btScalar));
}

// Shapes and bodies last as long as the process.
static btRigidBody *readBody(std::istream &words, bool dynamic) {
  btScalar x, y, z;
  std::string kind;
  words >> x >> y >> z >> kind;
  std::vector<btScalar> sizes;
  for (btScalar size; words >> size;) sizes.push_back(size);

  btCollisionShape *shape = makeShape(kind, sizes);
  btVector3 inertia(0, 0, 0);
  if (dynamic) shape->calculateLocalInertia(1, inertia);
  btRigidBody::btRigidBodyConstructionInfo info(dynamic ? 1 : 0, nullptr, shape, inertia);
  info.m_startWorldTransform.setOrigin(btVector3(x, y, z));
  info.m_friction = std::sqrt(0.5); // a pair's is the product
  auto *body = new btRigidBody(info);
  if (dynamic) body->setActivationState(DISABLE_DEACTIVATION);
  return body;
}

int main() {
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
  world.setGravity(btVector3(0, -9.81, 0));
  std::vector<btRigidBody *> moving;

  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    std::string verb;
    words >> verb;
    double answer = 0;
    if (verb == "fixed" || verb == "dynamic") {
      btRigidBody *body = readBody(words, verb == "dynamic");
      world.addRigidBody(body);
      if (verb == "dynamic") moving.push_back(body);
    } else if (verb == "step") {
      int steps = 0;
      for (words >> steps; steps > 0; steps--) world.stepSimulation(1.0 / 120, 0);
    } else if (verb == "height") {
      for (btRigidBody *body : moving) answer += body->getCenterOfMassPosition().y() / moving.size();
    } else {
      std::cerr << "bullet: unknown request: " << line << "\n";
      return 1;
    }
    std::cout << answer << std::endl;
  }
}
